"""The one way that every call takes: bind, check the rules, plan, check extents, overlap and races, read, write."""
