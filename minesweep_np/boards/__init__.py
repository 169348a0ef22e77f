"""Fair random boards, and how hard they are."""
