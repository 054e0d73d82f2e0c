"""Whether a model hears the condition, or only who is speaking and where."""
