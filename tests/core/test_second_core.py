import os

import pytest

from wikiprobe.second_core import on_second_core

pytestmark = pytest.mark.skipif(len(getattr(os, "sched_getaffinity", lambda _: ())(0)) < 2, reason="needs two cores")


def test_the_value_comes_from_another_process_which_is_then_gone():
    with on_second_core(lambda: (os.getpid(), "茶" * 200_000), worthwhile=True) as result:
        process, text = result()
    assert process != os.getpid()
    assert text == "茶" * 200_000
    with pytest.raises(ProcessLookupError):
        os.kill(process, 0)


def test_this_process_takes_over_if_the_other_fails():
    own = os.getpid()
    with on_second_core(lambda: 1 / (os.getpid() == own), worthwhile=True) as result:
        assert result() == 1
