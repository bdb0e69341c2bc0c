/// As `map` on an array of four, but spelled out, so that every shift is by a constant.
macro_rules! map_unrolled {
    ($four:expr, |$item:ident| $body:expr) => {
        [
            {
                let $item = $four[0];
                $body
            },
            {
                let $item = $four[1];
                $body
            },
            {
                let $item = $four[2];
                $body
            },
            {
                let $item = $four[3];
                $body
            },
        ]
    };
}
