"""How hard a thing is to work out: `explain` for a position, and `grade` for a board."""
