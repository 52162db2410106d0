"""What the stages leave in an AnnData for one another, laid out so that it survives subsetting."""
