import Link from "next/link";
import type { ReactNode } from "react";
import { OfflineStatus } from "@/components/offline/offline-status";
import { Logo } from "./logo";
import styles from "./shell.module.css";
import { ThemeToggle } from "./theme-toggle";

const LINKS = [
  { href: "/teach/", label: "Teach" },
  { href: "/glossary/", label: "Glossary" },
  { href: "/cheat-sheet/", label: "Cheat sheet" },
];

/** The frame of every page but a notebook: the header, and one centred column. */
export function Page({ children }: { children: ReactNode }): ReactNode {
  return (
    <>
      <SkipLink />
      <header className={styles.header}>
        <Logo />
        <nav aria-label="Site" className={styles.links}>
          {LINKS.map(({ href, label }) => (
            <Link key={href} href={href} prefetch={false}>
              {label}
            </Link>
          ))}
        </nav>
        <ThemeToggle />
      </header>
      <main id="main" className={styles.main}>
        {children}
      </main>
      <footer className={styles.footer}>
        <span>An independent project, not affiliated with Databricks. Your work stays in this browser.</span>
        <OfflineStatus />
      </footer>
    </>
  );
}

export function SkipLink(): ReactNode {
  return (
    <a href="#main" className={styles.skip}>
      Skip to the content
    </a>
  );
}
