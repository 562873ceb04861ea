"""Refills kept calendars and kept quotas, unattended."""
