"""Find the tweets and headlines that say the same thing in other words."""
