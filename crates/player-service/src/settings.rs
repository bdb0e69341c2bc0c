/// There is no `Debug`, since the SMTP URL may hold a password.
pub struct Settings {
    /// Without a final slash.
    pub public_url: Option<String>,
    pub smtp_url: Option<String>,
    pub mail_from: Option<String>,
    pub provider: Option<ProviderSettings>,
    /// The private ones that a push may reach.
    pub push_networks: Vec<ipnet::IpNet>,
}

/// Of an OpenID Connect provider.
pub struct ProviderSettings {
    pub issuer: String,
    pub client_id: String,
    pub client_secret: Option<String>,
    pub name: Option<String>,
}
