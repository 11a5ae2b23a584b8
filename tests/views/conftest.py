import pytest

from pi_companion.words import LANGUAGES, use_language


@pytest.fixture(params=LANGUAGES)
def language(request):
    use_language(request.param)
    return request.param
