package store

import (
	"context"
	"crypto/tls"
	"errors"
	"net"
	"strings"

	"github.com/redis/go-redis/v9"
)

// A Class is all that is told of a failure, as the text of a Redis error can
// quote the command. Test for one with errors.Is.
type Class string

// The classes of failure.
const (
	Unreachable Class = "unreachable"
	Timeout     Class = "timeout"
	Down        Class = "down"
	Canceled    Class = "canceled"
	Denied      Class = "denied"
	TLS         Class = "tls"
	NotReady    Class = "not_ready"
	Clustered   Class = "clustered"
	OutOfMemory Class = "out_of_memory"
	Full        Class = "full"
	Unexpected  Class = "unexpected"
)

var advice = map[Class]string{
	Unreachable: "Redis cannot be reached: check its address, and whether it needs rediss://",
	Timeout:     "Redis did not answer within " + Deadline.String(),
	Down:        "Redis has stopped answering",
	Canceled:    "the caller left",
	Denied:      "Redis refused the user, the password or a command: check the URL and the ACL",
	TLS:         "the TLS handshake with Redis failed: check ca_file, cert_file and server_name in the URL",
	NotReady:    "Redis is loading, failing over or read-only",
	Clustered:   "this Redis is a cluster: use redis+cluster://",
	OutOfMemory: "Redis is at its maxmemory",
	Full: "the store holds as many entries as it may: for hidden values, raise vault.max_total, " +
		"of which callers with no verified token get a tenth",
	Unexpected: "Redis gave an unexpected answer",
}

func (c Class) Error() string { return advice[c] }

// ClassOf returns the class of an error from a store, or "" for nil.
func ClassOf(err error) Class {
	if err == nil {
		return ""
	}
	if class, ok := errors.AsType[Class](err); ok {
		return class
	}
	if _, ok := errors.AsType[redis.Error](err); ok {
		return classOfReply(err)
	}
	netErr, isNet := errors.AsType[net.Error](err)
	_, unverified := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, context.Canceled):
		return Canceled
	case isNet && netErr.Timeout(), errors.Is(err, redis.ErrPoolTimeout):
		return Timeout
	case unverified, strings.Contains(err.Error(), "tls: "): // Alerts have no exported type.
		return TLS
	default:
		return Unreachable
	}
}

func classOfReply(err error) Class {
	_, moved := redis.IsMovedError(err)
	switch text := err.Error(); {
	case redis.IsAuthError(err), redis.IsPermissionError(err), strings.Contains(text, "AUTH "),
		strings.Contains(text, "user executing the script"), strings.Contains(text, "ACL failure"):
		return Denied
	case redis.IsOOMError(err):
		return OutOfMemory
	case moved:
		return Clustered
	case redis.IsLoadingError(err), redis.IsReadOnlyError(err), redis.IsClusterDownError(err),
		redis.IsTryAgainError(err),
		redis.IsMasterDownError(err), redis.IsMaxClientsError(err), redis.IsNoReplicasError(err):
		return NotReady
	default:
		return Unexpected
	}
}
