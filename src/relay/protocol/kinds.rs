//! Names for the type bytes of messages. The same byte means different things in each direction.

macro_rules! message_types {
    ($(#[$doc:meta])* $name:ident { $($variant:ident = $byte:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[repr(u8)]
        pub(crate) enum $name {
            $($variant = $byte,)*
            /// A message that the relay only passes on, such as one of authentication.
            Other = 0,
        }

        impl $name {
            /// The type of the message that `bytes` starts with.
            pub fn of(bytes: &[u8]) -> $name {
                match bytes.first() {
                    $(Some($byte) => $name::$variant,)*
                    _ => $name::Other,
                }
            }
        }

        impl From<$name> for u8 {
            fn from(kind: $name) -> u8 {
                kind as u8
            }
        }
    };
}

message_types! {
    /// The type of a message that a client sends.
    FromClient {
        Bind = b'B',
        Close = b'C',
        CopyData = b'd',
        CopyDone = b'c',
        CopyFail = b'f',
        Describe = b'D',
        Execute = b'E',
        Flush = b'H',
        FunctionCall = b'F',
        Parse = b'P',
        Query = b'Q',
        Sync = b'S',
        Terminate = b'X',
    }
}

message_types! {
    /// The type of a message that a server sends.
    FromServer {
        BackendKeyData = b'K',
        BindComplete = b'2',
        CloseComplete = b'3',
        CommandComplete = b'C',
        CopyBothResponse = b'W',
        CopyInResponse = b'G',
        DataRow = b'D',
        EmptyQueryResponse = b'I',
        ErrorResponse = b'E',
        NoData = b'n',
        NoticeResponse = b'N',
        NotificationResponse = b'A',
        ParameterDescription = b't',
        ParameterStatus = b'S',
        ParseComplete = b'1',
        PortalSuspended = b's',
        ReadyForQuery = b'Z',
        RowDescription = b'T',
    }
}

impl FromClient {
    /// Whether an error in it makes the server discard everything up to the next Sync.
    pub fn is_extended(self) -> bool {
        use FromClient::{Bind, Close, Describe, Execute, Parse};
        matches!(self, Parse | Bind | Describe | Execute | Close)
    }
}

/// What a Describe or Close is for.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Target {
    Statement = b'S',
    Portal = b'P',
}

/// Where a session stands, as its latest ReadyForQuery told the client.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TransactionStatus {
    /// Outside any transaction block.
    Idle,
    /// Inside a transaction block.
    InTransaction,
    /// Inside a transaction block that has failed, and takes nothing but a rollback.
    Failed,
}

impl TransactionStatus {
    pub(crate) fn to_byte(self) -> u8 {
        match self {
            TransactionStatus::Idle => b'I',
            TransactionStatus::InTransaction => b'T',
            TransactionStatus::Failed => b'E',
        }
    }

    pub(crate) fn from_byte(byte: u8) -> Option<TransactionStatus> {
        match byte {
            b'I' => Some(TransactionStatus::Idle),
            b'T' => Some(TransactionStatus::InTransaction),
            b'E' => Some(TransactionStatus::Failed),
            _ => None,
        }
    }
}
