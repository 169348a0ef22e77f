"""Pictures of boards, for notebooks, terminals and files."""
