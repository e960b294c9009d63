"""Find work that shares rare evidence with the published solution or with another student."""
