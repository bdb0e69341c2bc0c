/// There is no `Debug`, since the SMTP URL may hold a password.
pub struct Settings {
    /// Without a final slash.
    pub public_url: Option<String>,
    pub smtp_url: Option<String>,
    pub mail_from: Option<String>,
}
