import type { LucideIcon } from "lucide-react";
import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import styles from "./button.module.css";
import { classNames } from "./class-names";

export interface ButtonLook {
  variant?: "primary" | "secondary" | "ghost" | "danger";
  size?: "small" | "medium" | "large";
  icon?: LucideIcon;
}

function buttonClass({ variant = "secondary", size = "medium" }: ButtonLook, extra?: string): string {
  return classNames(styles.button, styles[variant], styles[size], extra);
}

type ButtonProps = ButtonLook & ComponentProps<"button">;

export function Button({ variant, size, icon: Icon, className, children, ...rest }: ButtonProps): ReactNode {
  return (
    <button type="button" className={buttonClass({ variant, size }, className)} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </button>
  );
}

type IconButtonProps = ButtonProps & { label: string; icon: LucideIcon };

export function IconButton({ label, variant = "ghost", className, ...rest }: IconButtonProps): ReactNode {
  const look = classNames(styles.iconOnly, className);
  return <Button aria-label={label} title={label} variant={variant} className={look} {...rest} />;
}

type ButtonLinkProps = ButtonLook & ComponentProps<typeof Link>;

export function ButtonLink({ variant, size, icon: Icon, className, children, ...rest }: ButtonLinkProps): ReactNode {
  return (
    <Link prefetch={false} className={buttonClass({ variant, size }, className)} {...rest}>
      {Icon && <Icon aria-hidden />}
      {children}
    </Link>
  );
}
