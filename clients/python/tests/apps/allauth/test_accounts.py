import pytest

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("password", ["first new password", "second new password"])
def test_a_seeded_user_resets_their_password(client, django_user_model, new_inbox, password):
    admin = new_inbox(address="admin@example.com")
    user = django_user_model.objects.create_user("admin", admin.address, "old password")

    client.post("/accounts/password/reset/", {"email": admin.address})
    form_url = client.get(admin.link(about="password reset email")).url
    client.post(form_url, {"password1": password, "password2": password})

    user.refresh_from_db()
    assert user.check_password(password)
    admin.expect_count(1, settle_ms=100)


def test_a_refused_sign_up_sends_nothing(client, inbox):
    response = client.post(
        "/accounts/signup/", {"email": inbox.address, "password1": "correct", "password2": "mistyped"}
    )
    assert "password2" in response.context["form"].errors
    inbox.expect_count(0, wait_ms=100)
