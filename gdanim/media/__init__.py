"""From frames to published files. Encoders are imported only when a file of theirs is written."""

from gdanim.media.clip import Clip
from gdanim.media.outputs import check_outputs
from gdanim.media.publishing import publish
from gdanim.media.sites import SITES, Site

__all__ = ["SITES", "Clip", "Site", "check_outputs", "publish"]
