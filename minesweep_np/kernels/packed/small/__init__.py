"""Small boards and small openings, where the number of NumPy calls is what costs."""
