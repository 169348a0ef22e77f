"""Which cells of a bit plane are connected."""
