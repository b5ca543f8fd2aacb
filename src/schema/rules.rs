//! What a server fills in and refuses, field by field. These are the options of
//! `kubewire/options.proto`, which says what each means.

/// The masks have a bit for each field.
pub struct MessageRules {
    pub is_covered_kind: bool,
    pub defaulted: u64,
    /// The fields to look at if they are set, and those to look at even if not.
    pub checked: u64,
    pub required: u64,
    pub one_of: u64,
    pub is_one_required: bool,
}

pub const NO_MESSAGE_RULES: MessageRules = MessageRules {
    is_covered_kind: false,
    defaulted: 0,
    checked: 0,
    required: 0,
    one_of: 0,
    is_one_required: false,
};

pub struct FieldRules {
    /// As JSON.
    pub default: Option<&'static str>,
    pub is_in_thousandths: bool,
    pub is_entered: bool,
    pub is_required: bool,
    pub is_never_empty: bool,
    pub minimum: i64,
    pub maximum: i64,
    pub max_length: usize,
    pub max_items: usize,
    pub allowed: &'static [&'static str],
    pub format: Option<TextFormat>,
    pub key_format: Option<TextFormat>,
    pub unique: Option<&'static str>,
    #[cfg(feature = "arbitrary")]
    pub values: &'static [Constant],
    #[cfg(feature = "arbitrary")]
    pub keys: &'static [Constant],
}

/// A text that Go has a name for, and the mask of the releases that have it.
#[cfg(feature = "arbitrary")]
pub type Constant = (&'static str, u64);

pub const NO_RULES: FieldRules = FieldRules {
    default: None,
    is_in_thousandths: false,
    is_entered: false,
    is_required: false,
    is_never_empty: false,
    minimum: i64::MIN,
    maximum: i64::MAX,
    max_length: usize::MAX,
    max_items: usize::MAX,
    allowed: &[],
    format: None,
    key_format: None,
    unique: None,
    #[cfg(feature = "arbitrary")]
    values: &[],
    #[cfg(feature = "arbitrary")]
    keys: &[],
};

#[derive(Clone, Copy)]
#[allow(dead_code, reason = "which formats are in use depends on the enabled groups")]
pub enum TextFormat {
    DnsLabel,
    DnsSubdomain,
    LabelKey,
    LabelValue,
    PortName,
    ConfigKey,
    EnvName,
    HeaderName,
    PathSegment,
    InnerPath,
    RelativePath,
    FilePath,
    Ip,
    Cidr,
    // These are for an `IntOrString`.
    Port,
    CountOrPercent,
    CountOrShare,
}
