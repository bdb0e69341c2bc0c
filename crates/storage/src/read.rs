use crate::{Database, Error, FromValue, Row, Transaction, Value};

/// A [`Database`] or a [`Transaction`], for a query that is needed on both.
pub trait Read: Sync {
    fn rows(
        &self,
        sql: &str,
        params: Vec<Value>,
    ) -> impl Future<Output = Result<Vec<Row>, Error>> + Send;

    /// As [`Read::rows`], for a query that touches few: see [`Database::look_up`].
    fn few_rows(
        &self,
        sql: &str,
        params: Vec<Value>,
    ) -> impl Future<Output = Result<Vec<Row>, Error>> + Send {
        self.rows(sql, params)
    }

    /// Whether a look-up finds a row.
    fn exists(
        &self,
        sql: &str,
        params: Vec<Value>,
    ) -> impl Future<Output = Result<bool, Error>> + Send {
        async move { Ok(!self.few_rows(sql, params).await?.is_empty()) }
    }

    /// Every row, as `read` makes it.
    fn all<T, E: From<Error>>(
        &self,
        sql: &str,
        params: Vec<Value>,
        read: impl Fn(&mut Row) -> Result<T, E> + Send,
    ) -> impl Future<Output = Result<Vec<T>, E>> + Send {
        async move { self.rows(sql, params).await?.iter_mut().map(read).collect() }
    }

    /// Every row of a look-up, as `read` makes it.
    fn few<T, E: From<Error>>(
        &self,
        sql: &str,
        params: Vec<Value>,
        read: impl Fn(&mut Row) -> Result<T, E> + Send,
    ) -> impl Future<Output = Result<Vec<T>, E>> + Send {
        async move {
            self.few_rows(sql, params)
                .await?
                .iter_mut()
                .map(read)
                .collect()
        }
    }

    /// The first row of a look-up, as `read` makes it.
    fn first<T, E: From<Error>>(
        &self,
        sql: &str,
        params: Vec<Value>,
        read: impl Fn(&mut Row) -> Result<T, E> + Send,
    ) -> impl Future<Output = Result<Option<T>, E>> + Send {
        async move {
            self.few_rows(sql, params)
                .await?
                .first_mut()
                .map(read)
                .transpose()
        }
    }

    /// The first column of every row.
    fn column<T: FromValue>(
        &self,
        sql: &str,
        params: Vec<Value>,
    ) -> impl Future<Output = Result<Vec<T>, Error>> + Send {
        self.all(sql, params, Row::take)
    }

    /// The first two columns of every row.
    fn pairs<A: FromValue, B: FromValue>(
        &self,
        sql: &str,
        params: Vec<Value>,
    ) -> impl Future<Output = Result<Vec<(A, B)>, Error>> + Send {
        self.all(sql, params, |row| Ok((row.take()?, row.take()?)))
    }

    /// The first column of the first row, such as a count. NULL and no row give the default.
    fn value<T: FromValue + Default>(
        &self,
        sql: &str,
        params: Vec<Value>,
    ) -> impl Future<Output = Result<T, Error>> + Send {
        async move {
            Ok(self
                .first(sql, params, Row::take::<Option<T>>)
                .await?
                .flatten()
                .unwrap_or_default())
        }
    }
}

impl Read for Database {
    fn rows(
        &self,
        sql: &str,
        params: Vec<Value>,
    ) -> impl Future<Output = Result<Vec<Row>, Error>> + Send {
        self.query(sql, params)
    }

    fn few_rows(
        &self,
        sql: &str,
        params: Vec<Value>,
    ) -> impl Future<Output = Result<Vec<Row>, Error>> + Send {
        self.look_up(sql, params)
    }
}

impl Read for Transaction {
    fn rows(
        &self,
        sql: &str,
        params: Vec<Value>,
    ) -> impl Future<Output = Result<Vec<Row>, Error>> + Send {
        self.query(sql, params)
    }
}
