"""Matrix products, and convolution."""
