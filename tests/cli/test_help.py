import re

from gdanim import Scene
from gdanim.cli.flags import COMMON, flag_name


def test_help_has_examples_then_the_common_options_then_every_other_once(gdanim):
    opening, options = gdanim("render", "--help").out.split("Common options:")
    listed = re.findall(r"^  (--[\w-]+)", options, re.MULTILINE)
    assert "    gdanim render " in opening
    assert listed[: len(COMMON)] == [flag_name(option) for option in COMMON]
    assert len(re.findall(r"^  -", options.partition("\nData:")[0], re.MULTILINE)) == 10
    assert all(listed.count(flag_name(option)) == 1 for option in Scene.model_fields)
