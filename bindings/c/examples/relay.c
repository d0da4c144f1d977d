/*
 * The core of a driver with a relay inside. It sends a query with a new literal each time, and the
 * server runs a prepared statement. It logs in as postgres on 127.0.0.1, and has no password to give.
 *
 *     cc relay.c $(pkg-config --cflags --libs pg_parameterize) -o relay
 *     ./relay 5432
 */
#include <arpa/inet.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include <pg_parameterize.h>

enum { QUERIES = 100, HEADER = 5 };

static void fail(const char *message)
{
    fprintf(stderr, "%s\n", message);
    exit(1);
}

static void check(pgparam_error *error)
{
    if (error != NULL)
        fail(error->message);
}

static void write_all(int server, const uint8_t *bytes, size_t length)
{
    while (length > 0) {
        const ssize_t written = write(server, bytes, length);
        if (written <= 0)
            fail("cannot write to the server");
        bytes += written;
        length -= (size_t) written;
    }
}

static int connect_and_start_up(uint16_t port)
{
    static const uint8_t packet[] = "\0\0\0\x17\0\3\0\0user\0postgres\0";
    const struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK),
    };
    const int server = socket(AF_INET, SOCK_STREAM, 0);
    if (connect(server, (const struct sockaddr *) &address, sizeof address) != 0)
        fail("cannot connect to the server");
    write_all(server, packet, sizeof packet);
    return server;
}

/* Reads until the server has answered. Returns how many bytes the driver's own parser would get. */
static size_t await_reply(int server, pgparam_relay *relay)
{
    const pgparam_relay_state *state;
    size_t reply_length = 0;
    do {
        uint8_t bytes[8192];
        const ssize_t length = read(server, bytes, sizeof bytes);
        if (length <= 0)
            fail("the server closed the connection");
        check(pgparam_relay_receive(relay, bytes, (size_t) length, &state));
        write_all(server, state->to_server, state->to_server_length);
        reply_length += state->to_client_length;
    } while (!state->is_ready);
    return reply_length;
}

static void send_query(int server, pgparam_relay *relay, int number)
{
    char message[64] = {'Q'};
    const int length = snprintf(message + HEADER, sizeof message - HEADER, "SELECT %d * 2", number);
    const size_t size = HEADER + (size_t) length + 1;
    message[HEADER - 1] = (char) (size - 1);

    const pgparam_relay_state *state;
    check(pgparam_relay_send(relay, (const uint8_t *) message, size, &state));
    write_all(server, state->to_server, state->to_server_length);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        fail("usage: relay PORT");
    pgparam_group *group;
    pgparam_rewriter *rewriter;
    pgparam_relay *relay;
    /* So short a run would not repay preparing. A real driver passes NULL. */
    check(pgparam_group_new("eager=on", &group));
    check(pgparam_rewriter_new("skip_first_sight=on", &rewriter));

    const int server = connect_and_start_up((uint16_t) atoi(argv[1]));
    check(pgparam_relay_new(group, rewriter, &relay));
    await_reply(server, relay);
    size_t reply_bytes = 0;
    for (int number = 0; number < QUERIES; number++) {
        send_query(server, relay, number);
        reply_bytes += await_reply(server, relay);
    }

    pgparam_stats *stats;
    check(pgparam_group_stats(group, &stats));
    printf("%" PRIu64 " of %d queries ran as prepared statements, with %zu bytes of replies\n",
           stats->prepared_runs, QUERIES, reply_bytes);

    pgparam_stats_free(stats);
    pgparam_relay_free(relay);
    pgparam_rewriter_free(rewriter);
    pgparam_group_free(group);
    close(server);
    return 0;
}
