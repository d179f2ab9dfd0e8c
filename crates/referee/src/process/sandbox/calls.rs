//! The system calls that a confined program may make. All others fail, so a call that a new kernel adds is closed too.
//!
//! Among the missing are those for sockets, for tracing, for leaving the process group, for memory that no process is
//! charged for, and for what Landlock does not guard: a file's attributes, and `truncate`. Nor does it guard owners,
//! modes and times, but ordinary programs set those, so such calls succeed and change nothing.

use libc::*;
use seccompiler::SeccompAction::{self, Allow, Errno};
use seccompiler::{
    BackendError, BpfProgram, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter, SeccompRule,
};
use std::collections::BTreeMap;

/// Allowed with any arguments.
#[rustfmt::skip]
const FREE: &[&[c_long]] = &[
    // Open files.
    &[SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev, SYS_lseek],
    &[SYS_close, SYS_close_range, SYS_dup, SYS_dup3, SYS_pipe2, SYS_recvfrom, SYS_sendto, SYS_shutdown, SYS_flock],
    &[SYS_fstat, SYS_fstatfs, SYS_ftruncate, SYS_fsync, SYS_fdatasync, SYS_getdents64, SYS_copy_file_range],
    &[SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2],
    // Paths. Landlock guards those that change anything.
    &[SYS_newfstatat, SYS_statx, SYS_statfs, SYS_faccessat, SYS_readlinkat, SYS_getcwd, SYS_chdir, SYS_fchdir],
    &[SYS_mkdirat, SYS_unlinkat, SYS_renameat2, SYS_linkat, SYS_umask],
    // Memory.
    &[SYS_brk, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_membarrier],
    // Its own threads and processes.
    &[SYS_execve, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_futex, SYS_sched_yield, SYS_rseq],
    &[SYS_set_tid_address, SYS_set_robust_list, SYS_restart_syscall],
    &[SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigsuspend, SYS_rt_sigtimedwait],
    &[SYS_rt_sigpending, SYS_sigaltstack],
    // Time.
    &[SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times],
    &[SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime, SYS_timer_delete],
    // Questions.
    &[SYS_getpid, SYS_getppid, SYS_gettid, SYS_getuid, SYS_geteuid, SYS_getgid, SYS_getegid, SYS_getgroups],
    &[SYS_getresuid, SYS_getresgid, SYS_getpgid, SYS_getsid, SYS_getpriority, SYS_getrusage, SYS_getrandom],
    &[SYS_getcpu, SYS_sched_getaffinity, SYS_sched_getparam, SYS_sched_getscheduler, SYS_uname, SYS_sysinfo],
    &[SYS_sched_get_priority_max, SYS_sched_get_priority_min],
    // The older forms of the above.
    #[cfg(target_arch = "x86_64")]
    &[
        SYS_dup2, SYS_pipe, SYS_poll, SYS_select, SYS_epoll_create, SYS_epoll_wait, SYS_getdents, SYS_stat, SYS_lstat,
        SYS_access, SYS_readlink, SYS_creat, SYS_mkdir, SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link,
        SYS_fork, SYS_vfork, SYS_arch_prctl, SYS_time, SYS_alarm, SYS_pause, SYS_getpgrp, SYS_getrlimit, SYS_setrlimit,
        SYS_sendfile, SYS_fadvise64,
    ],
    // `renameat`, `sendfile` and `fadvise64`, which the libc crate does not name there.
    #[cfg(target_arch = "aarch64")]
    &[38, 71, 223],
];

const IGNORED: &[&[c_long]] = &[
    &[SYS_fchmod, SYS_fchmodat, SYS_fchown, SYS_fchownat, SYS_utimensat],
    #[cfg(target_arch = "x86_64")]
    &[SYS_chmod, SYS_utime, SYS_utimes, SYS_futimesat],
];
/// A program that copies a file asks for its attributes, and goes on where the disk seems to have none.
const UNSUPPORTED: &[&[c_long]] = &[
    &[SYS_listxattr, SYS_llistxattr, SYS_flistxattr, SYS_getxattr, SYS_lgetxattr, SYS_fgetxattr],
    &[SYS_setxattr, SYS_lsetxattr, SYS_fsetxattr, SYS_removexattr, SYS_lremovexattr, SYS_fremovexattr],
];
/// Java asks so for the length of aarch64's vectors.
const PR_SVE_GET_VL: c_int = 51;

/// A flag of `clone` that makes a namespace, or a child that the supervisor is not the ancestor of.
const ESCAPES: c_int = CLONE_NEWNS
    | CLONE_NEWCGROUP
    | CLONE_NEWUTS
    | CLONE_NEWIPC
    | CLONE_NEWUSER
    | CLONE_NEWPID
    | CLONE_NEWNET
    | CLONE_PARENT;
/// The bits of a socket's type that are no flags.
const SOCKET_KIND: c_int = 0xF;
/// Calls are numbered in the order in which Linux gained them. This leaves room for many years.
const CALLS_TO_COME: c_long = 200;

/// Allows a call if the bits of `mask` in one argument are those of one of the `values`.
struct Restriction {
    call: c_long,
    argument: u8,
    mask: c_int,
    values: Vec<c_int>,
}

fn masked(call: c_long, argument: u8, mask: c_int, values: &[c_int]) -> Restriction {
    Restriction { call, argument, mask, values: values.into() }
}

fn exactly(call: c_long, argument: u8, values: &[c_int]) -> Restriction {
    masked(call, argument, !0, values)
}

fn restrictions(scopes_signals: bool) -> Vec<Restriction> {
    // Before its third version, Landlock lets a file be emptied by opening it to read with O_TRUNC.
    let open_modes = [O_RDONLY, O_WRONLY, O_RDWR, O_WRONLY | O_TRUNC, O_RDWR | O_TRUNC];
    let descriptor_commands = [F_DUPFD, F_DUPFD_CLOEXEC, F_GETFD, F_SETFD, F_GETFL, F_SETFL, F_GETPIPE_SZ];
    let lock_commands = [F_GETLK, F_SETLK, F_SETLKW];
    let own = std::process::id() as c_int;
    // Where Landlock does not keep signals inside, they may go only to the first process or its whole group.
    let signalling =
        |call, targets: &[c_int]| if scopes_signals { masked(call, 0, 0, &[0]) } else { exactly(call, 0, targets) };
    vec![
        masked(SYS_openat, 2, O_ACCMODE | O_TRUNC, &open_modes),
        #[cfg(target_arch = "x86_64")]
        masked(SYS_open, 1, O_ACCMODE | O_TRUNC, &open_modes),
        // F_SETOWN would send signals, and other requests of `ioctl` would change a file's attributes.
        exactly(SYS_fcntl, 1, &[&descriptor_commands[..], &lock_commands].concat()),
        exactly(
            SYS_ioctl,
            1,
            &[TCGETS, TIOCGWINSZ, FIONREAD, FIONBIO, FIOCLEX, FIONCLEX].map(|request| request as c_int),
        ),
        // Other modes take disk space past the limit on a file's size.
        exactly(SYS_fallocate, 1, &[0]),
        // Shared memory with no file stays allocated after most of it is unmapped, where no meter sees it.
        masked(SYS_mmap, 3, MAP_SHARED | MAP_ANONYMOUS, &[0, MAP_SHARED, MAP_ANONYMOUS]),
        masked(SYS_clone, 0, ESCAPES, &[0]),
        // A datagram socket could send to any address.
        masked(SYS_socketpair, 1, SOCKET_KIND, &[SOCK_STREAM, SOCK_SEQPACKET]),
        exactly(SYS_prctl, 0, &[PR_SET_NAME, PR_GET_NAME, PR_SVE_GET_VL]),
        exactly(SYS_prlimit64, 0, &[0]),
        signalling(SYS_kill, &[0, own, -own]),
        signalling(SYS_tgkill, &[own]),
    ]
}

type Rules = BTreeMap<c_long, Vec<SeccompRule>>;

fn whatever_the_arguments(calls: impl IntoIterator<Item = c_long>) -> Rules {
    calls.into_iter().map(|call| (call, Vec::new())).collect()
}

fn by_arguments(restrictions: Vec<Restriction>) -> Result<Rules, BackendError> {
    let mut rules = Rules::new();
    for Restriction { call, argument, mask, values } in restrictions {
        for value in values {
            let comparison = SeccompCmpOp::MaskedEq(u64::from(mask as u32));
            let condition =
                SeccompCondition::new(argument, SeccompCmpArgLen::Dword, comparison, u64::from(value as u32))?;
            rules.entry(call).or_default().push(SeccompRule::new(vec![condition])?);
        }
    }
    Ok(rules)
}

fn compile(rules: Rules, listed: SeccompAction, others: SeccompAction) -> Result<BpfProgram, BackendError> {
    SeccompFilter::new(rules, others, listed, std::env::consts::ARCH.try_into()?)?.try_into()
}

/// The filters for this process, in the order in which they are applied.
pub(super) fn filters(scopes_signals: bool) -> Result<Vec<BpfProgram>, BackendError> {
    // The calls since Linux 5.1 seem not to exist, so that libraries fall back on older ones, whose flags a filter can see.
    let newer = (SYS_pidfd_send_signal..SYS_pidfd_send_signal + CALLS_TO_COME).filter(|&call| call != SYS_close_range);
    let answers = [(newer.collect(), ENOSYS), (IGNORED.concat(), 0), (UNSUPPORTED.concat(), EOPNOTSUPP)];
    let mut allowed = whatever_the_arguments(FREE.concat());
    allowed.extend(by_arguments(restrictions(scopes_signals))?);
    let mut filters = Vec::new();
    for (calls, answer) in answers {
        // An error from the last filter would override this answer.
        allowed.extend(whatever_the_arguments(calls.clone()));
        filters.push(compile(whatever_the_arguments(calls), Errno(answer as u32), Allow)?);
    }
    filters.push(compile(allowed, Allow, Errno(EPERM as u32))?);
    Ok(filters)
}

pub(super) fn without_threads() -> Result<BpfProgram, BackendError> {
    let calls = [
        SYS_clone,
        SYS_clone3,
        #[cfg(target_arch = "x86_64")]
        SYS_fork,
        #[cfg(target_arch = "x86_64")]
        SYS_vfork,
    ];
    compile(whatever_the_arguments(calls), Errno(EAGAIN as u32), Allow)
}
