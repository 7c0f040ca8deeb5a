import script from '@hostkeel/page/script';
import styles from '@hostkeel/page/styles';
import { type Route, send } from './server.js';

const ICON =
  '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 16 16"><path fill="#2563c9" d="M1 3h14l-4 6H9v6H7V9H5z"/></svg>';

function html(token: string): string {
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Hostkeel</title>
    <link rel="icon" href="icon.svg?token=${token}">
    <link rel="stylesheet" href="page.css?token=${token}">
    <script defer src="page.js?token=${token}"></script>
  </head>
  <body><noscript>This page needs JavaScript. "hostkeel status" shows the same in a terminal.</noscript></body>
</html>
`;
}

/** The page itself, which is part of the command's bundle. */
export const PAGE_ROUTES: [string, Route][] = [
  [
    '/',
    (query, response) => send(response, 200, 'text/html', html(encodeURIComponent(query.get('token') ?? ''))),
  ],
  ['/page.js', (_, response) => send(response, 200, 'text/javascript', script)],
  ['/page.css', (_, response) => send(response, 200, 'text/css', styles)],
  ['/icon.svg', (_, response) => send(response, 200, 'image/svg+xml', ICON)],
];
