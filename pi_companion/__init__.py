"""A camera referee for Carla Caramel and Drops & Co.

The public Python API is `pi_companion.rules`, and `Palette` and `count_pieces` in `pi_companion.vision`.
Every other module is private and may change in any release.
"""
