"""What the trees, rule learners, Bayes classifiers and discretisers share: ranks, tallies and entropy."""
