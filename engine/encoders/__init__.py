"""Windows of speech to embeddings."""
