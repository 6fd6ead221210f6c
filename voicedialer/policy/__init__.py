"""Learners and value functions. They know features and actions, and no domain."""
