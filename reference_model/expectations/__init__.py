"""What a device may return for each element, and how that is known."""
