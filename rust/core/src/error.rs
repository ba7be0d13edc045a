//! The ways in which a call can fail.

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// The caller asked for a stop through the [`Monitor`](crate::Monitor).
    #[error("interrupted")]
    Interrupted,
    /// The input or an option is wrong. The message names the offending value.
    #[error("{0}")]
    Input(String),
    /// The job is past a stated limit. The message names the limit and the remedy.
    #[error("{0}")]
    Limit(String),
}

impl Error {
    /// The same error, with the name of the network that caused it at the start of its message.
    pub fn in_network(self, name: &str) -> Error {
        match self {
            Error::Input(message) => Error::Input(format!("network {name}: {message}")),
            Error::Limit(message) => Error::Limit(format!("network {name}: {message}")),
            Error::Interrupted => self,
        }
    }
}

pub type Result<T> = std::result::Result<T, Error>;
