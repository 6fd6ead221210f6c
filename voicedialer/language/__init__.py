"""Words to acts, and actions to prompts."""
