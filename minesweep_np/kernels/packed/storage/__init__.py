"""How cells are held: bit planes, and tiles of bytes."""
