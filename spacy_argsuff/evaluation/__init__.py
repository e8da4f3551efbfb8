"""Figures for a whole pipeline."""
