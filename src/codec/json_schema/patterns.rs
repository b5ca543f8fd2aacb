//! The text of each value type, in the syntax that Go's and JavaScript's regular expressions share.

/// An apiserver's format `byte` refuses an empty value.
pub(super) const BASE64: &str = "^([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}[A-Za-z0-9+/=]=)?$";

pub(super) const GROUP_VERSION: &str = "^[^/]*(/[^/]*)?$";
pub(super) const API_VERSION: &str = "^[^/]*(/[^/]+)?$";

pub(super) const TIME: &str =
    r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$";
pub(super) const MICRO_TIME: &str =
    r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{6}(Z|[+-]([01]\d|2[0-3]):[0-5]\d)$";

pub(super) const QUANTITY: &str = concat!(
    r"^[+-]?(\d+\.?\d*|\.\d+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?0*(",
    // An exponent of at most 2147483647.
    r"1?\d{1,9}|20\d{8}|21[0-3]\d{7}|214[0-6]\d{6}|2147[0-3]\d{5}|21474[0-7]\d{4}",
    r"|214748[0-2]\d{3}|2147483[0-5]\d\d|21474836[0-3]\d|214748364[0-7]",
    r"))?$",
);

/// A pattern cannot add, so it takes the sums that cannot pass 2^63 ns, and beyond those only the
/// spelling that we write.
pub(super) const DURATION: &str = concat!(
    r"^([+-]?(0|",
    // Up to nine terms, each of less than 10^18 ns.
    r"((\d{1,5}(\.\d*)?|\.\d+)h|(\d{1,7}(\.\d*)?|\.\d+)m|(\d{1,9}(\.\d*)?|\.\d+)s",
    r"|(\d{1,12}(\.\d*)?|\.\d+)ms|(\d{1,15}(\.\d*)?|\.\d+)[uµμ]s|(\d{1,18}(\.\d*)?|\.\d+)ns){1,9}",
    // Up to 2562046 hours, and less than one more.
    r"|(1?\d{6}|2[0-4]\d{5}|25[0-5]\d{4}|256[01]\d{3}|25620[0-3]\d|256204[0-6])h",
    r"([0-5]?\dm)?([0-5]?\d(\.\d+)?s)?",
    // Up to 2562047h47m16.854775807s.
    r"|2562047h(([0-3]?\d|4[0-6])m([0-5]?\d(\.\d+)?s)?|47m(((\d|1[0-5])(\.\d+)?|16(\.(",
    r"[0-7]\d*|8([0-4]\d*|5([0-3]\d*|4([0-6]\d*|7([0-6]\d*|7([0-4]\d*|5([0-7]\d*|8(0[0-7]?)?",
    r")?)?)?)?)?)?))?)s)?)?",
    r")|-2562047h47m16\.854775808s)$",
);
