"""The dialer's dialog: belief, rules, features and the call."""
