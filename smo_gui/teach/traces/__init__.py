"""Checking a student's own run, step by step."""
