"""The experiment of Koo et al., section 6: a simulated user, baselines and training."""
