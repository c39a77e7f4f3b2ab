"""Real applications on an installed Heddle. `./dev clients` sets up the environment and runs these."""
import os
import tempfile

# Clients must compile every time, and leave the user's own caches alone.
SCRATCH = tempfile.TemporaryDirectory()
os.environ.update(
    HEDDLE_DEVICES="cpu,sim:skl",
    HEDDLE_CACHE_DIR=f"{SCRATCH.name}/heddle",
    XDG_CACHE_HOME=SCRATCH.name,
    XDG_DATA_HOME=SCRATCH.name,
)
