"""Number formats and arithmetic. No result depends on the host's libm or vector units."""
