"""The lessons as stored notebooks, a site and slides."""
