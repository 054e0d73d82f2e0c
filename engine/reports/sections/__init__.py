"""Functions from results to blocks. Each yields nothing when it has nothing to say."""
