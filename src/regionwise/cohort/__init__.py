"""Several samples together: shared regions, and conditions compared within them."""
