"""What a golden file should exercise of each API, what a case does exercise, and cases that close the gap."""
