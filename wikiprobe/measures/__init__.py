"""Vault in, frozen result out. No printing, no flags, no writing."""
