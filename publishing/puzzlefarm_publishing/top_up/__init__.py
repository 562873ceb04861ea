"""Keeps the bank stocked with nobody looking after it: kept calendars and kept quotas."""
