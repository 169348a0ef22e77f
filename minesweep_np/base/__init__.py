"""What every layer stands on: cell values, the input rule, and cutting work into pieces."""
