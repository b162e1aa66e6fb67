from dshm_e2e.core import mask
from dshm_e2e.phone.grid import password


def test_reports_mask_it_in_both_its_forms():
    assert mask(f"{password.password()} {password.authorization()}") == "[masked] Basic [masked]"
