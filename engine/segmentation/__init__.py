"""Finding speech, and cutting it into windows, speakers' turns and phrases."""
