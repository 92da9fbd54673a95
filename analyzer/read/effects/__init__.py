"""What a run writes, pushes or posts, and what its prose says that it runs on."""
